// The engine's 3D pass. A cube is convex, so culling stands in for a depth buffer.

#include "engine.hpp"

#include <iterator>

#include "cube_frag.h"
#include "cube_vert.h"

// The shaders' push constants.
struct Camera {
    float angle, aspect, zoom;
};

void Engine::create_pass() {
    VkAttachmentDescription color{0, options.format, VK_SAMPLE_COUNT_1_BIT, VK_ATTACHMENT_LOAD_OP_CLEAR};
    color.stencilLoadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE, color.finalLayout = VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL;
    const VkAttachmentReference reference{0, color.finalLayout};
    const VkSubpassDescription subpass{0, VK_PIPELINE_BIND_POINT_GRAPHICS, 0, nullptr, 1, &reference};
    const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubpassDependency acquired{VK_SUBPASS_EXTERNAL, 0, output, output, 0, VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT};
    const VkRenderPassCreateInfo one{
        VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &color, 1, &subpass, 1, &acquired};
    check(vkCreateRenderPass(device, &one, nullptr, &pass));
    const VkPushConstantRange constants{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(Camera)};
    const VkPipelineLayoutCreateInfo layout{
        VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &constants};
    check(vkCreatePipelineLayout(device, &layout, nullptr, &pipeline_layout));
    cube =
        create_pipeline({{std::begin(cube_vert), std::end(cube_vert)}, {std::begin(cube_frag), std::end(cube_frag)}});
    if (!options.background.vertex.empty()) background = create_pipeline(options.background);
}

VkPipeline Engine::create_pipeline(const Shaders &shaders) {
    const auto stage = [&](VkShaderStageFlagBits kind, const std::vector<std::uint32_t> &code) {
        const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, 4 * code.size(),
                                            code.data()};
        VkPipelineShaderStageCreateInfo made{VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, kind};
        check(vkCreateShaderModule(device, &info, nullptr, &made.module));
        made.pName = "main";
        return made;
    };
    const VkPipelineShaderStageCreateInfo stages[] = {stage(VK_SHADER_STAGE_VERTEX_BIT, shaders.vertex),
                                                      stage(VK_SHADER_STAGE_FRAGMENT_BIT, shaders.fragment)};
    const VkPipelineVertexInputStateCreateInfo input{VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO};
    VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO};
    assembly.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    const VkViewport viewport{0, 0, width, height, 0, 1};
    const VkRect2D scissor{{}, {width, height}};
    const VkPipelineViewportStateCreateInfo view{
        VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
    VkPipelineRasterizationStateCreateInfo raster{VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
    raster.cullMode = VK_CULL_MODE_BACK_BIT, raster.lineWidth = 1;
    VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO};
    samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
    VkPipelineColorBlendAttachmentState replace{};
    replace.colorWriteMask = 0xf;
    VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO};
    blend.attachmentCount = 1, blend.pAttachments = &replace;
    VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO, nullptr, 0, 2, stages, &input};
    info.pInputAssemblyState = &assembly, info.pViewportState = &view, info.pRasterizationState = &raster;
    info.pMultisampleState = &samples, info.pColorBlendState = &blend;
    info.layout = pipeline_layout, info.renderPass = pass;
    VkPipeline pipeline;
    check(vkCreateGraphicsPipelines(device, {}, 1, &info, nullptr, &pipeline));
    for (const auto &made : stages) vkDestroyShaderModule(device, made.module, nullptr);
    return pipeline;
}

const Buffer &Engine::draw(const Slot &slot, float angle) {
    current = (current + 1) % buffers.size();
    if (swapchain) check(vkAcquireNextImageKHR(device, swapchain, UINT64_MAX, slot.acquired, {}, &current));
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    const VkClearValue night{{{0.01f, 0.015f, 0.04f, 1}}};
    VkRenderPassBeginInfo info{VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass, buffers[current].framebuffer};
    info.renderArea.extent = {width, height}, info.clearValueCount = 1, info.pClearValues = &night;
    const Camera camera{angle, float(width) / height, options.cube_zoom};
    check(vkBeginCommandBuffer(slot.commands, &begin));
    vkCmdBeginRenderPass(slot.commands, &info, VK_SUBPASS_CONTENTS_INLINE);
    vkCmdPushConstants(slot.commands, pipeline_layout, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof camera, &camera);
    if (background) {
        vkCmdBindPipeline(slot.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, background);
        vkCmdDraw(slot.commands, 3, 1, 0, 0);
    }
    vkCmdBindPipeline(slot.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, cube);
    vkCmdDraw(slot.commands, 36, 1, 0, 0);
    vkCmdEndRenderPass(slot.commands);
    check(vkEndCommandBuffer(slot.commands));
    const VkPipelineStageFlags output = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
    const VkSubmitInfo batch{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                             nullptr,
                             swapchain ? 1u : 0u,
                             &slot.acquired,
                             &output,
                             1,
                             &slot.commands,
                             1,
                             &slot.drawn};
    check(vkQueueSubmit(queue, 1, &batch, {}));
    return buffers[current];
}
